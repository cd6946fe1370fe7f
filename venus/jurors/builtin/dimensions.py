"""How the judge reads each dimension: the aspect that it can measure there, and an exercise.

`content` is what no measurement reaches, so those scores are marked as estimates.
"""

from typing import NamedTuple

from venus.genres import GENRES
from venus.jurors.builtin.remark import Aspect
from venus.text import Phrase


class Dimension(NamedTuple):
    aspect: Aspect
    exercise: Phrase
    """Advice for the next shoot. It asserts nothing about this photo."""


def dimension_for(genre: str, aspect: Aspect) -> str:
    """Where a remark belongs. Genres differ in which aspects have a dimension of their own."""
    keys = {DIMENSIONS[key].aspect: key for key in GENRES[genre].dimensions}
    return next(keys[near] for near in _NEAREST[aspect] if near in keys)


_NEAREST: dict[Aspect, tuple[Aspect, ...]] = {
    "focus": ("focus", "craft", "composition"),
    "light": ("light", "craft", "content"),
    "color": ("color", "light", "craft", "content"),
    "craft": ("craft", "focus", "light", "content"),
    "composition": ("composition",),
}

DIMENSIONS = {
    "facial_expression": Dimension(
        "content",
        Phrase("Keep talking as you shoot, and take the frame just after the pose relaxes."),
    ),
    "pose_body": Dimension(
        "content",
        Phrase("Turn the shoulders a little from the camera, and give the hands something to do."),
    ),
    "lighting_quality": Dimension(
        "light",
        Phrase("Turn your sitter a little at a time, and watch how the light shapes the face."),
    ),
    "color_mood": Dimension(
        "color", Phrase("Choose clothes and a background that share one or two tones.")
    ),
    "composition_focus": Dimension(
        "composition",
        Phrase("Focus on the nearer eye, then check each edge of the frame before you shoot."),
    ),
    "composition_depth": Dimension(
        "composition",
        Phrase("Try one view from three heights, and see which leads the eye deepest."),
    ),
    "light_atmosphere": Dimension(
        "light",
        Phrase("Shoot one view every few minutes as the light changes, and compare the frames."),
    ),
    "color_harmony": Dimension(
        "color",
        Phrase("Frame for two or three tones that belong together, and leave out the rest."),
    ),
    "sharpness_detail": Dimension(
        "focus",
        Phrase("Shoot one view at several apertures, and compare the corners at full size."),
    ),
    "emotional_resonance": Dimension(
        "content",
        Phrase("Name the feeling of the place in one word, and frame only what carries it."),
    ),
    "storytelling": Dimension(
        "content",
        Phrase("Include one detail that tells a stranger where this is and what is at stake."),
    ),
    "decisive_moment": Dimension(
        "content", Phrase("Find the frame first, then wait for a gesture to complete it.")
    ),
    "composition_angle": Dimension(
        "composition",
        Phrase("Take a step closer, and try the scene from above and below eye level."),
    ),
    "authenticity": Dimension("content", Phrase("Stay until people stop noticing the camera.")),
    "emotional_impact": Dimension(
        "content",
        Phrase("Watch faces and hands, and photograph the reaction as well as the event."),
    ),
    "conceptual_depth": Dimension(
        "content", Phrase("Write the idea in one sentence, and remove whatever does not serve it.")
    ),
    "visual_language": Dimension(
        "composition", Phrase("Build the frame on one shape or rhythm, and let it repeat.")
    ),
    "technical_craft": Dimension(
        "craft", Phrase("Make a print, and refine the tones wherever your eye snags.")
    ),
    "originality": Dimension(
        "content", Phrase("Make the obvious picture first, then three that break one of its rules.")
    ),
    "aesthetic_impact": Dimension(
        "content", Phrase("Judge the picture as a thumbnail, and simplify until it still holds.")
    ),
    "subject_presentation": Dimension(
        "focus", Phrase("Find the subject's most telling angle, and keep that face of it in focus.")
    ),
    "lighting_technique": Dimension(
        "light",
        Phrase("Move one light at a time, and compare how each position draws the edges."),
    ),
    "styling_composition": Dimension(
        "composition", Phrase("Take props away one at a time until the subject leads.")
    ),
    "color_branding": Dimension(
        "color", Phrase("Set the white balance from a gray card, and keep props to one palette.")
    ),
    "market_appeal": Dimension(
        "content", Phrase("Decide where the picture will run, and leave room for a headline.")
    ),
    "perspective_geometry": Dimension(
        "composition",
        Phrase("Keep the camera level for true verticals, or tilt it boldly enough to look meant."),
    ),
    "spatial_expression": Dimension(
        "content",
        Phrase("Shoot through a doorway or past a near wall, so that the space has layers."),
    ),
    "light_material": Dimension(
        "light",
        Phrase("Visit at two times of day, and compare what the light does to the surfaces."),
    ),
    "contextual_harmony": Dimension(
        "content",
        Phrase("Step back for one frame that shows how the building meets its surroundings."),
    ),
    "architectural_narrative": Dimension(
        "content", Phrase("Make one frame with a person and one without, and see which says more.")
    ),
    "subject_capture": Dimension(
        "content",
        Phrase("Stay with one subject for twenty frames, and keep the one with most character."),
    ),
    "focus_sharpness": Dimension(
        "focus", Phrase("Focus on the eye or the heart of the subject, and shoot short bursts.")
    ),
    "habitat_context": Dimension(
        "composition",
        Phrase("Shift sideways until the background explains the subject without competing."),
    ),
    "technical_mastery": Dimension(
        "craft",
        Phrase("Set the shutter speed for the movement first, and expose for the highlights."),
    ),
    "natural_wonder": Dimension(
        "content", Phrase("Return to one subject in different light and weather.")
    ),
    "peak_action": Dimension(
        "content", Phrase("Learn where the action peaks, and be focused there before it arrives.")
    ),
    "timing_precision": Dimension(
        "content",
        Phrase("Start the burst just before the moment, and keep the frame at full stretch."),
    ),
    "framing_tracking": Dimension(
        "composition",
        Phrase("Follow the same move from two positions, and compare the backgrounds."),
    ),
    "technical_execution": Dimension(
        "craft", Phrase("Use continuous focus at 1/1000 s or faster, or pan slowly on purpose.")
    ),
    "drama_narrative": Dimension(
        "content", Phrase("Keep shooting after the play, when faces tell the result.")
    ),
}
