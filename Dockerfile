# One image for every command: docker run IMAGE migrate | config apply PACK | worker PACK | gateway
# Temporal's native module needs glibc, so Alpine will not do.
ARG NODE_IMAGE=node:22-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${NODE_IMAGE}
# Temporal's core reads the system's root certificates, which the slim image lacks.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/drizzle drizzle
COPY --from=build /app/seeds seeds
ENV NODE_ENV=production HOST=0.0.0.0
USER node
EXPOSE 8080
# Node is started with no shell, so that SIGTERM reaches it and it drains.
ENTRYPOINT ["node", "/app/bin/turnkeep.js"]
CMD ["--help"]
