from django.urls import path

from evaluations.sharing import views, visits

urlpatterns = [
    path("reviews/<uuid:review_id>/share/", views.start, name="share-start"),
    path("reviews/<uuid:review_id>/share/options/", views.change, name="share-change"),
    path("reviews/<uuid:review_id>/share/stop/", views.stop, name="share-stop"),
    path("s/<slug:token>/", visits.page, name="shared"),
    path("s/<slug:token>/<int:number>.jpg", visits.photo, name="shared-photo"),
    path("s/<slug:token>/<int:number>-large.jpg", visits.large_photo, name="shared-photo-large"),
    path("s/<slug:token>/card.jpg", visits.card, name="shared-card"),
    path("s/<slug:token>/poster.jpg", visits.poster, name="shared-poster"),
]
