#!/bin/sh
# Adds the passwords that a deployment needs to .env, or to the file named. Those already there are kept.
set -eu
file=${1:-$(dirname "$0")/../.env}
touch "$file"
chmod 600 "$file"
[ -z "$(tail -c 1 "$file")" ] || echo >>"$file"
for name in NATS_PASSWORD NATS_ROUTE_PASSWORD POSTGRES_PASSWORD GRAFANA_PASSWORD; do
    # A letter first: NATS reads a value that starts with a digit as a number.
    grep -q "^$name=." "$file" || echo "$name=p$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" >>"$file"
done
