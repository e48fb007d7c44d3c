from django.urls import path

from intricacy_web.studies.views import files, image_details, images, members, settings, setup

app_name = "studies"
urlpatterns = [
    path("", setup.setup, name="setup"),
    path("act/", setup.act, name="act"),
    path("delete/", setup.delete, name="delete"),
    path("images/", images.images, name="images"),
    path("images/upload/", images.upload, name="upload"),
    path("images/groups/", image_details.groups, name="image_groups"),
    path("images/<int:stimulus_id>/details/", image_details.details, name="image_details"),
    path("images/<int:stimulus_id>/", files.image, name="image"),
    path("images/<int:stimulus_id>/thumbnail/", files.thumbnail, name="thumbnail"),
    path("settings/", settings.settings, name="settings"),
    path("settings/plates/", settings.plates, name="plates"),
    path("settings/plates/<int:plate_id>/", files.plate, name="plate"),
    path("settings/plates/<int:plate_id>/delete/", settings.delete_plate, name="delete_plate"),
    path("team/", members.members, name="members"),
    path("team/<int:member_id>/", members.change_member, name="change_member"),
    path("team/<int:member_id>/delete/", members.delete_member, name="delete_member"),
]
