from django.utils.translation import gettext_lazy as _

from monitoring.jobs.registry import chore
from monitoring.sources.polling import poll_due

chore("sources", _("Check the sources"), seconds=2)(poll_due)
