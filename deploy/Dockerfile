# From the repository's root: docker build -f deploy/Dockerfile -t oncoprop:0.1.0 .

ARG BUILDER=rust:1.95-bookworm
ARG BASE=debian:bookworm-slim

# Empty, unless `--build-context built=FOLDER` gives a compiled program and libraries to package.
FROM scratch AS built
WORKDIR /empty

FROM $BUILDER AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    --mount=type=bind,from=built,target=/built \
    if [ -e /built/oncoprop ]; then export ONCOPROP_BUILD=/built; fi \
    && deploy/release /dist \
    && mkdir /opt/oncoprop /data \
    && tar -xzf /dist/*.tar.gz -C /opt/oncoprop --strip-components=1

FROM $BASE
# For S3 over HTTPS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /opt/oncoprop /opt/oncoprop
COPY --from=build --chown=65532:65532 /data /data
ENV PATH=/opt/oncoprop/bin:$PATH
# The user has no entry in /etc/passwd. Pulled data and a server's own token go here, whichever user is chosen.
ENV HOME=/data
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /data
EXPOSE 7070 9090
ENTRYPOINT ["/opt/oncoprop/bin/oncoprop"]
CMD ["--help"]
