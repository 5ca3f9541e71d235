// Finds a cohort's drivers, or ranks genes from scores, in one Execute call and with nothing but the protos.
//
//     node rank.js URL MAF > drivers.tsv
//     node rank.js URL NETWORK SCORES LABELS [RECIPE.toml] > ranking.tsv

import { createReadStream, existsSync, readFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [url, ...files] = process.argv.slice(2);
const [network, scores, labels, recipe] = files;
if (files.length !== 1 && !labels) {
  console.error("usage: node rank.js URL MAF\n       node rank.js URL NETWORK SCORES LABELS [RECIPE.toml]");
  process.exit(2);
}
const [inputs, wanted] = labels ? [{ network, scores, labels }, "ranking.tsv"] : [{ maf: files[0] }, "drivers.tsv"];

const protos = process.env.ONCOPROP_PROTO ?? fileURLToPath(new URL("../../proto", import.meta.url));
const definition = loadSync("oncoprop/v1/orchestrator.proto", { includeDirs: [protos], oneofs: true });
const { OrchestratorService } = grpc.loadPackageDefinition(definition).oncoprop.v1;

// The owner's token is for one address, and another user may listen on the other one that `localhost` stands for.
const place = url.replace(/^https?:\/\/|\/$/g, "");
const address = place.replace(/^localhost:/, "127.0.0.1:");
const isLoopback = /^(127(\.\d+){3}|\[::1\]):\d+$/.test(address);
const mayBePlain = isLoopback || ["1", "true"].includes(process.env.ONCOPROP_ALLOW_PLAINTEXT);
if (url.startsWith("http://") && !mayBePlain) {
  console.error(`error: ${url} is not on loopback, so the token and the data would travel unencrypted; use https`);
  process.exit(2);
}
const isPlain = mayBePlain && !url.startsWith("https://");
const authority = process.env.ONCOPROP_TLS_CA ? readFileSync(process.env.ONCOPROP_TLS_CA) : null;
const credentials = isPlain ? grpc.credentials.createInsecure() : grpc.credentials.createSsl(authority);
const client = new OrchestratorService(isPlain ? address : place, credentials, { "grpc.enable_http_proxy": 0 });

const own = join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "oncoprop/tokens", hostname(), address);
const token = process.env.ONCOPROP_TOKEN || (isLoopback && existsSync(own) && readFileSync(own, "utf8").trim());
const metadata = new grpc.Metadata();
if (token) metadata.set("authorization", `Bearer ${token}`);

async function* requests() {
  yield { spec: { rank: { recipe: recipe && { name: recipe, text: readFileSync(recipe, "utf8") } } } };
  for (const [role, name] of Object.entries(inputs)) {
    yield { file: { role, name } };
    for await (const data of createReadStream(name, { highWaterMark: 1 << 20 })) yield { data };
  }
}

async function receive(responses) {
  let stage, file;
  for await (const response of responses) {
    const now = response.run?.progress?.stage;
    if (now && now !== stage) console.error((stage = now));
    if (response.part === "file") file = response.file;
    if (response.part === "data" && file === wanted) process.stdout.write(response.data);
  }
}

const call = client.execute(metadata);
try {
  await Promise.all([pipeline(requests, call), receive(call)]);
} catch (error) {
  console.error(`error: ${error.details ?? error.message}`);
  process.exitCode = 1;
  call.cancel();
}
client.close();
