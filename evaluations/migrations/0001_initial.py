import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("uploads", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("group", models.CharField(blank=True, max_length=16)),
                ("photo_notes", models.BooleanField(default=False)),
                ("genre", models.CharField(blank=True, max_length=32)),
                ("depth", models.CharField(max_length=16)),
                ("language", models.CharField(max_length=16)),
                ("note", models.TextField(blank=True)),
                ("context", models.JSONField(blank=True, default=dict)),
                ("brief", models.JSONField(blank=True, null=True)),
                ("brief_words", models.TextField(blank=True)),
                ("batch", models.CharField(blank=True, db_index=True, max_length=64)),
                ("request_key", models.CharField(db_index=True, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("submitted", "Waiting its turn"),
                            ("registered", "Started"),
                            ("matched", "Jurors chosen"),
                            ("reviewing", "Being scored"),
                            ("aggregating", "Comparing scores"),
                            ("debating", "In debate"),
                            ("deciding", "Being decided"),
                            ("paused", "Paused by an editor"),
                            ("awaiting_editor", "Waiting for an editor"),
                            ("finalized", "Finished"),
                            ("cancelled", "Canceled"),
                            ("failed", "Failed"),
                        ],
                        default="submitted",
                        max_length=16,
                    ),
                ),
                ("run", models.PositiveIntegerField(default=1)),
                ("claim", models.UUIDField(blank=True, null=True)),
                ("failure", models.JSONField(blank=True, null=True)),
                ("appealing", models.BooleanField(default=False)),
                ("grounds", models.TextField(blank=True)),
                ("fixes", models.JSONField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StateChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("submitted", "Waiting its turn"),
                            ("registered", "Started"),
                            ("matched", "Jurors chosen"),
                            ("reviewing", "Being scored"),
                            ("aggregating", "Comparing scores"),
                            ("debating", "In debate"),
                            ("deciding", "Being decided"),
                            ("paused", "Paused by an editor"),
                            ("awaiting_editor", "Waiting for an editor"),
                            ("finalized", "Finished"),
                            ("cancelled", "Canceled"),
                            ("failed", "Failed"),
                        ],
                        max_length=16,
                    ),
                ),
                ("why", models.JSONField()),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="evaluations.review",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TranscriptEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("run", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("turn", "Turn"), ("incident", "Incident")], max_length=16
                    ),
                ),
                ("data", models.JSONField()),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="evaluations.review",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="VerdictVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("number", models.PositiveIntegerField()),
                ("data", models.JSONField()),
                ("seconds", models.FloatField()),
                ("genre", models.CharField(max_length=32)),
                ("total", models.FloatField(null=True)),
                ("confidence", models.FloatField()),
                ("degraded", models.BooleanField()),
                ("cost", models.FloatField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="evaluations.review",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="review",
            name="version",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evaluations.verdictversion",
            ),
        ),
        migrations.CreateModel(
            name="Frame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="frames",
                        to="uploads.photo",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="frames",
                        to="evaluations.review",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("review", "position"), name="one_photo_to_a_position"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Spending",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("cost", models.FloatField(default=0)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("day", "user"), name="one_sum_to_a_day")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="verdictversion",
            constraint=models.UniqueConstraint(
                fields=("review", "number"), name="one_version_to_a_number"
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["owner", "batch", "-created_at"], name="review_history"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["state", "changed_at"], name="review_waiting"),
        ),
    ]
