from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 30
COUNT_LIMIT = 10_000


class CappedPaginator(Paginator):
    """Counting millions of rows takes longer than showing a page of them, so counting stops at a limit."""

    @cached_property
    def count(self) -> int:
        rows = self.object_list
        return rows.order_by()[:COUNT_LIMIT].count() if isinstance(rows, QuerySet) else len(rows)

    @cached_property
    def capped(self) -> bool:
        return self.count == COUNT_LIMIT


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page:
    """For `ui/pages.html`."""
    return CappedPaginator(rows, size).get_page(request.GET.get("page"))
