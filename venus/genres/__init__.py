"""The one registry of genres. It drives prompts, reply schemas, totals and pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from venus.errors import Refused
from venus.text import Phrase, homonym


@dataclass(frozen=True)
class Subtype:
    label: Phrase
    weights: tuple[int, int, int, int, int]
    """Percent, in the order of the genre's dimensions."""


@dataclass(frozen=True)
class Genre:
    key: str
    label: Phrase
    dimensions: dict[str, Phrase]
    """Key to label."""
    subtypes: dict[str, Subtype]

    @cached_property
    def rubric(self) -> str:
        return (files(__name__) / "rubrics" / f"{self.key}.md").read_text("utf-8")

    def weights(self, subtype: str) -> dict[str, int]:
        return dict(zip(self.dimensions, self.subtypes[subtype].weights, strict=True))

    def total(self, subtype: str, scores: Mapping[str, float]) -> float:
        """The weighted mean, rounded half up to 0.1. Whole numbers keep the rounding exact."""
        weights = self.weights(subtype)
        thousandths = sum(round(scores[key] * 10) * weight for key, weight in weights.items())
        return (thousandths + 50) // 100 / 10


_ALL = [
    Genre(
        "portrait",
        Phrase("Portrait"),
        {
            "facial_expression": Phrase("Expression"),
            "pose_body": Phrase("Pose"),
            "lighting_quality": Phrase("Lighting"),
            "color_mood": Phrase("Color and mood"),
            "composition_focus": Phrase("Composition and focus"),
        },
        {
            "studio": Subtype(Phrase("Studio"), (25, 20, 25, 15, 15)),
            "environmental": Subtype(Phrase("Environmental"), (20, 15, 20, 25, 20)),
            "wedding": Subtype(Phrase("Wedding"), (25, 15, 15, 20, 25)),
        },
    ),
    Genre(
        "landscape",
        Phrase("Landscape"),
        {
            "composition_depth": Phrase("Composition and depth"),
            "light_atmosphere": Phrase("Light and atmosphere"),
            "color_harmony": Phrase("Color harmony"),
            "sharpness_detail": Phrase("Sharpness and detail"),
            "emotional_resonance": Phrase("Emotional resonance"),
        },
        {
            "natural": Subtype(Phrase("Natural scenery"), (25, 25, 20, 10, 20)),
            "urban": Subtype(Phrase("Cityscape"), (20, 20, 30, 15, 15)),
            "seascape": Subtype(Phrase("Seascape"), (25, 25, 20, 10, 20)),
            "astro": Subtype(Phrase("Night sky"), (15, 20, 15, 30, 20)),
        },
    ),
    Genre(
        "documentary",
        Phrase("Documentary"),
        {
            "storytelling": Phrase("Storytelling"),
            "decisive_moment": Phrase("Decisive moment"),
            "composition_angle": Phrase("Composition and angle"),
            "authenticity": Phrase("Authenticity"),
            "emotional_impact": Phrase("Emotional impact"),
        },
        {
            "news": Subtype(Phrase("News"), (25, 30, 15, 20, 10)),
            "street": Subtype(Phrase("Street"), (15, 30, 25, 10, 20)),
            "social": Subtype(Phrase("Social"), (30, 15, 15, 25, 15)),
        },
    ),
    Genre(
        "fine_art",
        Phrase("Fine art"),
        {
            "conceptual_depth": Phrase("Concept"),
            "visual_language": Phrase("Visual language"),
            "technical_craft": Phrase("Craft"),
            "originality": Phrase("Originality"),
            "aesthetic_impact": Phrase("Aesthetic impact"),
        },
        {
            "conceptual": Subtype(Phrase("Conceptual"), (30, 20, 15, 20, 15)),
            "abstract": Subtype(Phrase("Abstract"), (15, 30, 20, 15, 20)),
            "experimental": Subtype(Phrase("Experimental"), (25, 20, 20, 25, 10)),
        },
    ),
    Genre(
        "commercial",
        Phrase("Commercial"),
        {
            "subject_presentation": Phrase("Presentation"),
            "lighting_technique": homonym("studio", "Lighting"),
            "styling_composition": Phrase("Styling and composition"),
            "color_branding": Phrase("Brand color"),
            "market_appeal": Phrase("Market appeal"),
        },
        {
            "product": Subtype(Phrase("Product"), (25, 25, 20, 15, 15)),
            "fashion": Subtype(Phrase("Fashion"), (20, 20, 25, 20, 15)),
        },
    ),
    Genre(
        "architecture",
        Phrase("Architecture"),
        {
            "perspective_geometry": Phrase("Perspective and geometry"),
            "spatial_expression": Phrase("Space"),
            "light_material": Phrase("Light and material"),
            "contextual_harmony": Phrase("Fit with setting"),
            "architectural_narrative": Phrase("Narrative"),
        },
        {
            "interior": Subtype(Phrase("Interior"), (25, 25, 20, 10, 20)),
            "exterior": Subtype(Phrase("Exterior"), (20, 20, 25, 20, 15)),
        },
    ),
    Genre(
        "nature",
        Phrase("Nature"),
        {
            "subject_capture": Phrase("Subject capture"),
            "focus_sharpness": Phrase("Focus and sharpness"),
            "habitat_context": Phrase("Habitat"),
            "technical_mastery": Phrase("Technique"),
            "natural_wonder": Phrase("Natural wonder"),
        },
        {
            "wildlife": Subtype(Phrase("Wildlife"), (25, 25, 15, 20, 15)),
            "flora": Subtype(Phrase("Plants"), (20, 15, 25, 15, 25)),
            "macro": Subtype(Phrase("Macro"), (20, 30, 15, 20, 15)),
        },
    ),
    Genre(
        "sports",
        Phrase("Sports"),
        {
            "peak_action": Phrase("Peak action"),
            "timing_precision": Phrase("Timing"),
            "framing_tracking": Phrase("Framing and tracking"),
            "technical_execution": Phrase("Execution"),
            "drama_narrative": Phrase("Drama and story"),
        },
        {
            "action": Subtype(Phrase("Action"), (25, 25, 20, 15, 15)),
            "extreme": Subtype(Phrase("Extreme"), (25, 20, 20, 20, 15)),
        },
    ),
]
GENRES = {genre.key: genre for genre in _ALL}


def genre_named(name: str) -> Genre:
    """Takes a key, or a name as people type it: `Fine art` is `fine_art`."""
    key = "_".join(name.lower().replace("-", " ").split())
    if key not in GENRES:
        raise Refused(
            Phrase(
                "“{name}” is not a genre. Choose one of: {keys}.", name=name, keys=", ".join(GENRES)
            )
        )
    return GENRES[key]
