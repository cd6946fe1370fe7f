from django.urls import include, path

from contests.views import entries, feedback, results, scoring, setup

of_one = [
    path("", setup.board, name="contest"),
    path("brief/", setup.brief, name="contest-brief"),
    path("start/", setup.start, name="contest-start"),
    path("do/<slug:name>/", setup.move, name="contest-move"),
    path("delete/", setup.delete, name="contest-delete"),
    path("entries/", entries.entries, name="contest-entries"),
    path("entries/add/", entries.add, name="contest-add"),
    path("entries/check/", entries.register, name="contest-register"),
    path("entries/<uuid:entry_id>/rule/", entries.rule, name="contest-rule"),
    path("editors/", results.editors, name="contest-editors"),
    path("editors/quorum/", results.quorum, name="contest-quorum"),
    path("editors/<int:editor_id>/unseat/", results.unseat, name="contest-unseat"),
    path("results/", results.results, name="contest-results"),
    path("ranked.csv", results.ranked, name="contest-ranked"),
    path("links.csv", results.links, name="contest-links"),
    path("record.csv", results.record, name="contest-record"),
    path("stars.zip", results.stars, name="contest-stars"),
    path("score/", scoring.grid, name="contest-grid"),
    path("score/next/", scoring.next_entry, name="contest-next"),
    path("score/<uuid:entry_id>/", scoring.score, name="contest-score"),
    path("score/<uuid:entry_id>/<slug:rendition>.jpg", scoring.image, name="contest-image"),
]

urlpatterns = [
    path("", setup.contests, name="contest-list"),
    path("<uuid:contest_id>/", include(of_one)),
    path("feedback/<slug:token>/", feedback.feedback, name="contest-feedback"),
    path(
        "feedback/<slug:token>/<slug:rendition>.jpg", feedback.image, name="contest-feedback-image"
    ),
]
