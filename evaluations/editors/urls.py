from django.urls import include, path

from evaluations.editors.views import dashboard, item, owner, queue

_item = [
    path("", item.show, name="queue-item"),
    path("<int:number>/<slug:rendition>.jpg", item.picture, name="queue-picture"),
    path("live/", item.live, name="queue-live"),
    path("trail.json", item.trail, name="queue-trail"),
    path("claim/", item.claim, name="queue-claim"),
    path("skip/", item.skip, name="queue-skip"),
    path("recuse/", item.recuse, name="queue-recuse"),
    path("score/", item.score, name="queue-score"),
    path("decide/", item.decide, name="queue-decide"),
    path("send-back/", item.send_back, name="queue-send-back"),
    path("pause/", item.pause, name="queue-pause"),
    path("run-on/", item.run_on, name="queue-run-on"),
    path("turns/<str:slot>/", item.turn, name="queue-turn"),
]

urlpatterns = [
    path("admin/queue/", queue.items, name="queue"),
    path("admin/queue/count/", queue.count, name="queue-count"),
    path("admin/queue/next/", queue.start, name="queue-next"),
    path("admin/queue/decided/", queue.decided, name="queue-decided"),
    path("admin/queue/dashboard/", dashboard.dashboard, name="queue-dashboard"),
    path("admin/queue/<int:item_id>/", include(_item)),
    path("reviews/<uuid:review_id>/ask/", owner.ask, name="review-ask"),
    path("reviews/<uuid:review_id>/withdraw/", owner.withdraw, name="review-withdraw"),
    path("reviews/<uuid:review_id>/trail.json", owner.trail, name="review-trail"),
]
