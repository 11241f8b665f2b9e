# The command line, with Temporal's SDK. That needs glibc, so the base cannot be Alpine.
ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /opt/unrepeat
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && node scripts/temporal/link.js

FROM ${BASE}
# The SDK's native core reads the system's certificates, and not Node's.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node /data
COPY --from=build /opt/unrepeat /opt/unrepeat
RUN ln -s /opt/unrepeat/dist/cli/main.js /usr/local/bin/unrepeat
USER node
WORKDIR /data
ENTRYPOINT ["unrepeat"]
CMD ["--help"]
