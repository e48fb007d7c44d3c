from django.urls import path

from intricacy_web.participation.submissions.views import submissions

app_name = "submissions"
urlpatterns = [path("participants/submissions/", submissions, name="index")]
