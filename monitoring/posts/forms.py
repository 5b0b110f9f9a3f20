from django import forms
from django.utils.translation import gettext_lazy as _

from monitoring.core.errors import PortalError
from monitoring.core.times import within_days
from monitoring.posts import search
from monitoring.posts.models import PostQuerySet
from monitoring.ui.forms import PeriodForm


class SearchForm(PeriodForm):
    q = forms.CharField(label=_("Words or characters"), required=False, widget=forms.SearchInput({"data-key": "/"}))
    flagged = forms.BooleanField(label=_("Flagged only"), required=False)
    imported = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)

    field_order = ["q"]

    def clean_q(self) -> str:
        try:
            return " ".join(search.terms(self.cleaned_data["q"]))
        except PortalError as error:
            raise forms.ValidationError(str(error)) from error

    def narrow(self, posts: PostQuerySet) -> PostQuerySet:
        if not self.is_valid():
            return posts.none()
        posts = search.search(posts, self.cleaned_data["q"])
        if self.cleaned_data.get("flagged"):
            posts = posts.filter(flagged=True)
        if self.cleaned_data.get("imported"):
            posts = posts.filter(origin=self.cleaned_data["imported"])
        return posts.filter(within_days("published_at", *self.days)) if self.days else posts
