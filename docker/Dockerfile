# Airpath with a prebuilt ArduPilot SITL binary. From the top of the checkout:
#   docker build --file docker/Dockerfile --tag airpath .

# Any glibc Linux whose python3 is 3.11 or later and has venv.
ARG BASE_IMAGE=python:3.11-slim-bookworm

# ArduPilot publishes no 64-bit ARM binary, so Apple Silicon runs this image emulated.
# hadolint ignore=DL3029
FROM --platform=linux/amd64 ${BASE_IMAGE} AS base
ENV PATH=/airpath/venv/bin:$PATH


# A stage of its own, so that other edits to pyproject.toml keep the dependency layer cached.
FROM base AS requirements
COPY pyproject.toml /
RUN python3 -c 'import tomllib; \
project = tomllib.load(open("/pyproject.toml", "rb"))["project"]; \
print(*project["dependencies"], sep="\n")' > /requirements.txt


FROM base AS dependencies
COPY --from=requirements /requirements.txt /airpath/
COPY constraints.txt /airpath/
RUN python3 -m venv /airpath/venv \
    && pip install --no-cache-dir -c /airpath/constraints.txt -r /airpath/requirements.txt


# Holds only the downloader, so that editing Airpath does not fetch the binary again.
FROM dependencies AS firmware
WORKDIR /source
COPY bridge/airpath/core/errors.py bridge/airpath/core/files.py airpath/core/
COPY bridge/airpath/ardupilot/install.py airpath/ardupilot/
ARG SITL_VERSION=4.6.3
ARG SITL_SHA256=
ARG SITL_SERVER=
# A binary in the build context, to use instead of the download. The default only stands in for
# "none", because COPY cannot be skipped.
ARG SITL_BINARY=docker/Dockerfile
COPY ${SITL_BINARY} given
RUN if [ "$SITL_BINARY" = docker/Dockerfile ]; then \
        AIRPATH_CACHE=/cache python -c 'import sys; from airpath.ardupilot.install import install; \
print(install(*sys.argv[1:]))' "$SITL_VERSION" "$SITL_SHA256" "$SITL_SERVER"; \
    else \
        install -D given /cache/sitl/0.0.0/arduplane; \
    fi \
    && install /cache/sitl/*/arduplane /arduplane


FROM dependencies AS package
WORKDIR /source
# The base image need not have a C++ compiler, so the physics core is built with zig's.
# hadolint ignore=DL3013
RUN pip install --no-cache-dir -c /airpath/constraints.txt hatchling ziglang
COPY pyproject.toml README.md ./
COPY bridge bridge
COPY sim sim
COPY plugin plugin
COPY patches patches
RUN pip install --no-cache-dir --no-deps --no-build-isolation --prefix /package .


FROM dependencies
# `make` runs the image under the caller's user number, so anyone may write the cache.
RUN install -d -m 1777 /airpath/cache && install -d -o 1000 -g 1000 /work
COPY --from=firmware /arduplane /airpath/arduplane
COPY --from=package /package /airpath/venv
# /tmp is left free for a user's files to be mounted on.
ENV AIRPATH_SITL=/airpath/arduplane AIRPATH_CACHE=/airpath/cache TMPDIR=/var/tmp
USER 1000:1000
WORKDIR /work
# A binary that cannot run here fails the build, and what one that can supports is remembered.
RUN airpath sitl info
EXPOSE 5760
ENTRYPOINT ["airpath"]
CMD ["fly"]
