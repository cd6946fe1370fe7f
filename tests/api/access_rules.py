from tests.access import ANYONE, EVERY_METHOD, NOBODY, OWNER, SIGNED_IN, Rule

TO_THE_DOCS = Rule(ANYONE, EVERY_METHOD, path="/api/")
RULES = {
    "api/": [TO_THE_DOCS, Rule(NOBODY, EVERY_METHOD, path="/api/anything/else")],
    "api:api-root": Rule(ANYONE, EVERY_METHOD),
    "api:openapi-json": Rule(ANYONE, EVERY_METHOD),
    "api:openapi-view": Rule(ANYONE, EVERY_METHOD),
    "api:submit": Rule(SIGNED_IN, "GET POST"),
    "api:history": Rule(SIGNED_IN, "GET POST"),
    "api:review": Rule(OWNER),
    "api:cancel": Rule(OWNER, "POST"),
    "api:events": Rule(OWNER),
    "api:metadata": Rule(SIGNED_IN),
    "api:evaluate": Rule(SIGNED_IN, "POST"),
    "api:evaluate_stream": Rule(SIGNED_IN, "POST"),
    "api:evaluate_stream_jsonl": Rule(SIGNED_IN, "POST"),
    "api:evaluate_group": Rule(SIGNED_IN, "POST"),
    "api:evaluate_group_stream": Rule(SIGNED_IN, "POST"),
    "api:evaluate_group_stream_jsonl": Rule(SIGNED_IN, "POST"),
}
