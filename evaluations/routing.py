from typing import Any

from django.urls import path

from evaluations.consumers import ReviewConsumer

_review: Any = ReviewConsumer.as_asgi()

websocket_urlpatterns = [path("reviews/<uuid:review_id>/live/", _review)]
