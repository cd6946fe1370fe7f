"""The hooks of the tests' site. They act only when a request asks them to."""

from venus.errors import Refused


def single(request, submission):
    match request.headers.get("Hook"):
        case "refuse":
            raise Refused("Not today.")
        case "crash":
            raise RuntimeError("a secret")
        case "change":
            return submission.model_copy(update={"genre": "sports", "note": "From the hook."})
    return submission


async def group(request, submission):
    if request.headers.get("Hook") == "change":
        return submission.model_copy(update={"photos": submission.photos[:2]})
    return submission
