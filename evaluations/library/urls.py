from django.urls import path

from evaluations.library.views import history, progress, retakes, selection

urlpatterns = [
    path("history/", history.history, name="history"),
    path("history/captions/", history.captions, name="history-captions"),
    path("history/selection/", selection.selection, name="history-selection"),
    path("progress/", progress.progress, name="progress"),
    path("reviews/<uuid:review_id>/retake/", retakes.retake, name="retake"),
    path("reviews/<uuid:review_id>/follows/<uuid:earlier_id>/", retakes.link, name="retake-link"),
    path("reviews/<uuid:review_id>/follows/nothing/", retakes.unlink, name="retake-unlink"),
]
