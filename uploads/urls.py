from django.urls import path

from uploads import protocol, views

urlpatterns = [
    path("uploads/", protocol.begin, name="upload-begin"),
    path("uploads/<uuid:upload_id>/parts/<int:number>/", protocol.sign, name="upload-sign"),
    path("uploads/<uuid:upload_id>/finish/", protocol.finish, name="upload-finish"),
    path("uploads/<uuid:upload_id>/cancel/", protocol.cancel, name="upload-cancel"),
    path("uploads/put/<str:ticket>", protocol.put, name="upload-put"),
    path("photos/", views.photos, name="photos"),
    path("photos/<uuid:photo_id>/<slug:rendition>.jpg", views.image, name="photo-image"),
    path("photos/<uuid:photo_id>/original/", views.original, name="photo-original"),
    path("photos/<uuid:photo_id>/delete/", views.delete, name="photo-delete"),
]
