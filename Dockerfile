# Untried: no container engine has built this. See docs/scaling.md.
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/venus
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim-bookworm
RUN useradd --create-home venus && install -d -o venus -m 700 /data /weights
COPY --from=build /opt/venus /opt/venus
ENV PATH=/opt/venus/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    VENUS_DATA_DIR=/data \
    VENUS_WEIGHTS=/weights \
    VENUS_LOG_FORMAT=json
USER venus
WORKDIR /home/venus
VOLUME /data /weights
EXPOSE 8000
CMD ["venus", "serve", "--host", "0.0.0.0"]
