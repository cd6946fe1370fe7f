"""Replies for `ScriptedProvider`, and views of what it was asked."""

from venus.genres import GENRES

PORTRAIT = list(GENRES["portrait"].dimensions)


def proposal(*scores, targets=PORTRAIT, subtype="studio", **mark):
    marks = {
        target: {"seen": f"about {target}", "score": score, **mark}
        for target, score in zip(targets, scores, strict=False)
    }
    return {"subtype": subtype, "marks": marks}


def objection(**asked):
    challenges = [{"target": t, "seen": f"doubt on {t}", "score": s} for t, s in asked.items()]
    return {"challenges": challenges}


def arbitration(ruling="upheld", **scores):
    return {
        "rulings": {t: {"why": "seen", "ruling": ruling, "score": s} for t, s in scores.items()}
    }


def asked(provider):
    return [request.schema["title"] for request in provider.requests]


def request_for(provider, task):
    return [request for request in provider.requests if request.schema["title"] == task][-1]


def text_of(request):
    parts = (request.system, *request.shared, *request.task)
    return "\n".join(part for part in parts if isinstance(part, str))
