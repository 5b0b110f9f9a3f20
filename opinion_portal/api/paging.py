from typing import Any

from rest_framework import pagination, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from opinion_portal.api.policy import id_field

PAGE_SIZE, LARGEST_PAGE = 100, 1000


class Position(serializers.Serializer):
    before = id_field(required=False)
    page_size = serializers.IntegerField(min_value=1, default=PAGE_SIZE)


class NewestFirst(pagination.BasePagination):
    """Pages by id: any page costs the same, and rows that arrive meanwhile are neither skipped nor repeated."""

    @staticmethod
    def ahead(queryset: Any, view: Any) -> tuple[Any, int]:
        """The rows from this page on, in order, and the page's size."""
        position, rows = view.filters(Position), queryset.order_by("-pk")
        rows = rows.filter(pk__lt=position["before"]) if "before" in position else rows
        return rows, min(position["page_size"], LARGEST_PAGE)

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        rows, size = self.ahead(queryset, view)
        page = list(rows[: size + 1])
        more = len(page) > size
        self.next = replace_query_param(request.build_absolute_uri(), "before", page[size - 1].pk) if more else None
        return page[:size]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {"next": {"type": "string", "nullable": True}, "results": schema}
        return {"type": "object", "required": ["next", "results"], "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        about = {"before": "Set by `next`.", "page_size": f"{PAGE_SIZE} by default; at most {LARGEST_PAGE} are given."}
        return [
            {"name": name, "in": "query", "description": text, "schema": {"type": "integer", "minimum": 1}}
            for name, text in about.items()
        ]
