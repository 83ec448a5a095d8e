"""Many flights from one file, on this machine or a Dask cluster, resumed after any stop."""

from airpath.campaign.dispatch import CampaignProgress
from airpath.campaign.run import report_campaign, run_campaign
from airpath.campaign.summary import CampaignResult

__all__ = ["CampaignProgress", "CampaignResult", "report_campaign", "run_campaign"]
