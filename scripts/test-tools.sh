#!/usr/bin/env bash
# Installs what the tests need beyond Python packages. Safe to repeat.
# What it cannot install it names, and the tests that need that skip (or fail, where CI=true).
set -euo pipefail
cd "$(dirname "$0")/.."

AXE_VERSION=4.11.0
AXE=.tools/axe-core/axe.min.js
PROVIDER_VERSION=8.8.1 # The last that runs on the Node.js of Debian 12.
PROVIDER=.tools/oidc-provider

has() { command -v "$1" >/dev/null; }

has_browser() {
  [[ -n "${CHROMIUM:-}" ]] || has chromium || has chromium-browser || has google-chrome ||
    [[ -d "/Applications/Google Chrome.app" ]]
}

as_root() {
  if [[ $(id -u) == 0 ]]; then "$@"; else sudo -n "$@"; fi
}

install_packages() {
  has apt-get && as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

fetch_axe() {
  local folder status=0
  folder=$(mktemp -d)
  (cd "$folder" && npm pack --silent "axe-core@$AXE_VERSION" && tar -xzf ./*.tgz package/axe.min.js) &&
    mkdir -p "$(dirname "$AXE")" && mv "$folder/package/axe.min.js" "$AXE" || status=1
  rm -rf "$folder"
  return $status
}

has_provider() {
  grep -qs "\"version\": \"$PROVIDER_VERSION\"" "$PROVIDER/node_modules/oidc-provider/package.json"
}

fetch_provider() {
  mkdir -p "$PROVIDER" &&
    npm install --prefix "$PROVIDER" --silent --ignore-scripts --no-audit --no-fund --no-package-lock \
      --save-exact "oidc-provider@$PROVIDER_VERSION"
}

missing=()
PATH=$PATH:/usr/sbin has nats-server || missing+=(nats-server)
has_browser || missing+=(chromium fonts-dejavu-core)
has tesseract || missing+=(tesseract-ocr)
compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || missing+=(postgresql)
{ [[ -f $AXE ]] && has_provider && has node; } || has npm || missing+=(npm)

if ((${#missing[@]})); then
  echo "Installing for the tests: ${missing[*]}"
  install_packages "${missing[@]}" >/dev/null 2>&1 ||
    echo "That did not work, so some tests will skip. To run them: sudo apt-get install ${missing[*]}"
fi

if [[ ! -f $AXE ]] && ! fetch_axe >/dev/null 2>&1; then
  echo "axe-core could not be fetched, so the accessibility tests will skip. Install npm, and run $0 again."
fi

if ! has_provider && ! fetch_provider >/dev/null 2>&1; then
  echo "oidc-provider could not be fetched, so the login tests will skip. Install npm, and run $0 again."
fi
