from django.urls import path

from evaluations import views

urlpatterns = [
    path("", views.home, name="home"),
    path("reviews/<uuid:review_id>/", views.review, name="review"),
    path("reviews/<uuid:review_id>/versions/<int:number>/", views.version, name="review-version"),
    path("reviews/<uuid:review_id>/fixes/<int:number>.jpg", views.fix, name="review-fix"),
    path("reviews/<uuid:review_id>/appeal/", views.appeal, name="review-appeal"),
    path("reviews/<uuid:review_id>/cancel/", views.cancel, name="review-cancel"),
    path("reviews/<uuid:review_id>/retry/", views.retry, name="review-retry"),
    path("reviews/<uuid:review_id>/repeat/", views.repeat, name="review-repeat"),
    path("reviews/<uuid:review_id>/delete/", views.delete, name="review-delete"),
]
