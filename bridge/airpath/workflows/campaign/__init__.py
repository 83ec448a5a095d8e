"""Many flights from one file, on this machine or a Dask cluster, resumed after any stop."""

from airpath.workflows.campaign.run import CampaignResult, Progress, report_campaign, run_campaign

__all__ = ["CampaignResult", "Progress", "report_campaign", "run_campaign"]
