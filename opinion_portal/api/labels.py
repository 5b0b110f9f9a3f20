"""Read, give and withdraw labels."""

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.labelling import labels
from annotation.models import Label, LabelQuerySet, Value, Via
from monitoring.accounts.access import EVERYONE
from monitoring.posts.models import Post
from opinion_portal.api.endpoint import Endpoint
from opinion_portal.api.policy import id_field


class LabelShape(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Label
        fields = ["id", "post", "value", "via", "user", "created_at"]


class NewLabel(serializers.Serializer):
    post = id_field(help_text="The post's `number`.")
    value = serializers.ChoiceField(Value.choices)


class LabelFilter(serializers.Serializer):
    post = id_field(required=False)
    value = serializers.ChoiceField(Value.choices, required=False)


class Labels(Endpoint):
    roles = EVERYONE
    serializer_class = LabelShape
    queryset = Label.objects.none()

    def get_queryset(self) -> LabelQuerySet:
        return Label.objects.visible_to(self.user).standing().select_related("user")

    @extend_schema(parameters=[LabelFilter])
    def list(self, request: Request) -> Response:
        """The labels that stand. An annotator gets only their own."""
        page = self.paginate_queryset(self.get_queryset().filter(**self.filters(LabelFilter)))
        return self.get_paginated_response(LabelShape(page, many=True).data)

    @extend_schema(request=NewLabel)
    def create(self, request: Request) -> Response:
        given = self.given(NewLabel)
        post = generics.get_object_or_404(Post.objects.visible_to(self.user), pk=given["post"])
        return Response(LabelShape(labels.label(post, given["value"], self.user, Via.API)).data, status=201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Undo one's own label."""
        labels.undo(self.get_object(), self.user)
        return Response(status=204)
