"""Venus Core's shapes and order, as checks. They share no code with the translation."""

import json
import re

from venus.genres import GENRES

ROUNDS = {"genreDetector": 0, "proposer": 1, "critic": 2, "proposer-revision": 3}
AGENTS = {
    "genreDetection": "genreDetector",
    "proposal": "proposer",
    "critique": "critic",
    "revision": "proposer-revision",
    "arbitration": "arbiter",
}


def parse(text, path):
    if path.endswith("/jsonl"):
        assert text.endswith("\n")
        return [json.loads(line) for line in text.splitlines()]
    assert re.fullmatch(r"(data: [^\n]+\n\n)+", text)
    return [json.loads(line[6:]) for line in text.splitlines() if line]


def score(value):
    assert type(value) in (int, float)
    assert 0 <= value <= 10
    assert round(value, 1) == value


def words(text, most=10**6):
    assert text.strip()
    assert len(text.encode("utf-16-le")) <= 2 * most


def camel(data):
    return {re.sub("_(.)", lambda m: m[1].upper(), key): value for key, value in data.items()}


def check_assessment(output, genre, body, extra=()):
    mode, count = body.get("mode"), len(body.get("imageUrls", ()))
    keys = {"suggestions", *extra}
    assert 1 <= len(output["suggestions"]) <= 8
    for line in output["suggestions"]:
        words(line, 500)
        assert not re.search(r"[\r\n]|^\d+[.)]", line)
    if mode == "compare":
        keys |= {"ranking", "comparison_summary"}
        words(output["comparison_summary"])
        ranking = sorted(output["ranking"], key=lambda place: place["rank"])
        assert sorted(place["index"] for place in ranking) == list(range(count))
        assert [place["rank"] for place in ranking] == list(range(1, count + 1))
        assert ranking == sorted(ranking, key=lambda place: -place["score"])
        for place in ranking:
            assert set(place) == {"index", "rank", "score", "rationale"}
            score(place["score"])
            words(place["rationale"])
    else:
        keys |= {"scene_type", "total_score", "dimensions", "critique"}
        assert list(output["dimensions"]) == list(genre.dimensions)
        assert output["total_score"] == genre.total(output["scene_type"], output["dimensions"])
        for value in output["dimensions"].values():
            score(value)
        words(output["critique"])
    if mode == "joint":
        keys.add("group_analysis")
        words(output["group_analysis"])
    if body.get("includePerImage"):
        keys.add("per_image")
        assert [note["index"] for note in output["per_image"]] == list(range(count))
        for note in output["per_image"]:
            score(note["score"])
            words(note["comment"])
    assert set(output) == keys


def check_critique(output):
    review = output["scene_type_review"]
    assert set(review) == {"proposer_scene", "is_correct", "correct_scene", "reason"}
    assert review["is_correct"] == (review["correct_scene"] is None)
    assert output["severity"] in ("LOW", "MEDIUM", "HIGH")
    words(review["reason"])
    words(output["overall_assessment"])
    score(output["suggested_total_score"])
    for challenge in output["challenges"]:
        assert set(challenge) == {"dimension", "issue", "evidence", "suggested_score"}
        words(challenge["issue"])
        words(challenge["evidence"])
        score(challenge["suggested_score"])


def check_result(result, body):
    genre, process, metadata = GENRES[result["genre"]], result["process"], result["metadata"]
    revised = process["critique"]["result"]["severity"] == "HIGH"
    skipped = {"genreDetection": "genre" in body, "revision": not revised}
    assert list(process) == [key for key in AGENTS if not skipped.get(key)]
    for step in process.values():
        assert set(step) == {"result", "reasoning"}
        assert step["reasoning"] != ""
    for key in {"proposal", "revision"} & set(process):
        check_assessment(process[key]["result"], genre, body)
    check_critique(process["critique"]["result"])
    ruled = process["arbitration"]["result"]
    check_assessment(ruled, genre, body, ["arbitration_notes"])
    notes = ruled["arbitration_notes"]
    words(notes["scene_type_ruling"], 1000)
    words(notes["final_rationale"], 2000)
    for decision in notes["decisions"]:
        assert decision["decision"] in ("accept", "partial", "reject", "consensus")
        words(decision["target"], 100)
        words(decision["reason"], 1000)
    assert result == {
        **subject(body),
        **camel(ruled),
        "genre": body.get("genre", genre.key),
        "arbitrationNotes": camel(notes),
        "process": process,
        "metadata": metadata,
    }
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z", metadata["evaluatedAt"])
    assert (type(metadata["durationMs"]), metadata["rounds"]) == (int, 3 + revised)
    if "imageUrls" in body:
        assert metadata["imageCount"] == len(body["imageUrls"])
        assert metadata["includePerImage"] == body.get("includePerImage", False)
    return result


def subject(body):
    keys = ("imageUrls", "mode") if "imageUrls" in body else ("imageUrl",)
    return {key: body[key] for key in keys}


def check_events(events, body):
    """Returns the result."""
    prefix = "group_" if "imageUrls" in body else ""
    result = check_result(events[-1]["data"], body)
    expected = []
    for key, output in result["process"].items():
        agent = AGENTS[key]
        role = {"round": ROUNDS.get(agent, result["metadata"]["rounds"]), "agent": agent}
        if key == "proposal":
            start = subject(body) | {"genre": result["genre"]}
            expected.append({"type": f"{prefix}evaluation_start", "data": start})
        expected.append({"type": "agent_call", **role})
        expected.append({"type": "agent_complete", **role, "data": output})
        if key == "genreDetection":
            detected = {"genre": result["genre"], "reasoning": output["reasoning"]}
            expected.append({"type": "genre_detected", "data": detected})
    expected.append({"type": f"{prefix}evaluation_complete", "data": result})

    speaking, others = None, []
    for event in events:
        assert event["timestamp"] > 10**12
        if event["type"].endswith("_chunk"):
            assert "updates" in (body.get("mode"), body.get("streamMode"))
            assert event["agent"] == speaking
        else:
            speaking = event["agent"] if event["type"] == "agent_call" else None
            others.append({key: value for key, value in event.items() if key != "timestamp"})
    assert others == expected
    return result


def reasoning_sent(events, agent):
    return "".join(e["content"] for e in events if "content" in e and e["agent"] == agent)
