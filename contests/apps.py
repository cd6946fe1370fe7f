from django.apps import AppConfig


class ContestsConfig(AppConfig):
    name = "contests"

    def ready(self) -> None:
        from contests import receivers
        from evaluations.signals import briefs_wanted
        from uploads.signals import photo_deleting

        photo_deleting.connect(receivers.photo_lost)
        briefs_wanted.connect(receivers.frozen_briefs)
