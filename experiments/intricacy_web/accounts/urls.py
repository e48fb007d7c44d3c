from django.contrib import admin
from django.urls import path

from intricacy_web.accounts import own, researchers

page = admin.site.admin_view

app_name = "accounts"
urlpatterns = [
    path("sign-in/<int:user_id>/<token>/", own.sign_in, name="sign-in"),
    path("invitation/<int:user_id>/<token>/", own.invitation, name="invitation"),
    path("admin/signed-in/", page(own.signed_in), name="signed-in"),
    path("admin/account/", page(own.account), name="account"),
    path("admin/researchers/", page(researchers.researchers), name="researchers"),
    path("admin/researchers/<int:user_id>/", page(researchers.researcher), name="researcher"),
]
