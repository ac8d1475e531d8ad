// A real OpenID provider on loopback. It prints its address, then reads that of the one site which it serves.
// Its sign-in page believes whatever it is told.

const { generateKeyPairSync, randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { createServer } = require("node:http");
const { text } = require("node:stream/consumers");
const { pathToFileURL } = require("node:url");

const page = (body) => `<!doctype html><meta charset="utf-8"><title>Provider</title>${body}`;
const SIGN_IN = page(`<form method="post">
  <label>Account <input name="sub"></label> <label>Name <input name="name"></label>
  <label>Groups <input name="groups"></label> <button>Continue</button> <button name="cancel" value="1">Cancel</button>
</form>`);

async function main() {
  const { default: Provider } = await import(pathToFileURL(require.resolve("oidc-provider")));
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://localhost:${server.address().port}`; // To a browser, another site than 127.0.0.1.
  console.log(issuer);
  const site = String(await once(process.stdin, "data")).trim();
  process.stdin.on("end", () => process.exit()).resume();

  const accounts = new Map();
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "studybus",
        client_secret: "not-a-secret",
        redirect_uris: [`${site}/auth/callback`],
        post_logout_redirect_uris: [`${site}/`],
      },
    ],
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    pkce: { required: () => true },
    claims: { openid: ["sub"], profile: ["name", "groups"], email: ["email"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
    async loadExistingGrant({ oidc }) {
      const grant = new provider.Grant({ clientId: oidc.client.clientId, accountId: oidc.session.accountId });
      grant.addOIDCScope("openid profile email");
      await grant.save();
      return grant;
    },
    renderError: (context, error) => (context.body = error),
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = page(`${form}<button form="op.logoutForm" name="logout" value="yes">Yes, sign out</button>`);
        },
      },
    },
  });

  const protocol = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return protocol(request, response);
    if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(SIGN_IN);
    const { sub, name, groups = "", cancel } = Object.fromEntries(new URLSearchParams(await text(request)));
    accounts.set(sub, { sub, name, groups: groups.split(",") });
    await provider.interactionFinished(request, response, cancel ? { error: "access_denied" } : { login: { accountId: sub } });
  });
  console.log("ready");
}

main();
