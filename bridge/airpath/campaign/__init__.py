"""Many flights from one file, on this machine or a Dask cluster, resumed after any stop."""

from airpath.campaign.run import CampaignProgress, CampaignResult, report_campaign, run_campaign

__all__ = ["CampaignProgress", "CampaignResult", "report_campaign", "run_campaign"]
