from django.urls import path

from evaluations.editors.views import owner, queue

urlpatterns = [
    path("admin/queue/", queue.items, name="queue"),
    path("admin/queue/count/", queue.count, name="queue-count"),
    path("reviews/<uuid:review_id>/ask/", owner.ask, name="review-ask"),
    path("reviews/<uuid:review_id>/withdraw/", owner.withdraw, name="review-withdraw"),
    path("reviews/<uuid:review_id>/trail.json", owner.trail, name="review-trail"),
]
