"""The Celery app. It only carries wake-ups: the job table is the record of all work."""

from celery import Celery
from django.conf import settings

app = Celery("opinion_portal", broker=settings.REDIS_URL or "memory://localhost/", include=["monitoring.jobs.tasks"])
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A lost wake-up is sent again anyway, and kombu's attempt to put one back while Redis restarts ends the worker.
    broker_transport_options={"ack_emulation": False} if settings.REDIS_URL else {"polling_interval": 0.05},
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
