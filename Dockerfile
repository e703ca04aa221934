FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts
COPY tsconfig.json tsconfig.types.json ./
COPY scripts/build.js scripts/launcher.js scripts/
COPY src src
COPY console console
RUN node scripts/build.js && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY package.json LICENSE /app/
RUN ln -s /app/dist/rungs.js /usr/local/bin/rungs && install -d -o node -g node /data
# The image's `node` user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
ENV NODE_ENV=production RUNGS_DB=/data/rungs.db RUNGS_SIGNING_STATE=/data/signing.last
EXPOSE 7864
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7864/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["rungs"]
CMD ["serve", "--host", "0.0.0.0"]
