#!/bin/sh
# Installs or upgrades an overlay in order: all that the migration needs, the migration, and only then the services.
#
#   deploy/apply.sh deploy/overlays/school [KUBECTL OPTION...]
set -eu
manifests=$(kubectl kustomize "${1:?name an overlay, such as deploy/overlays/school}")
shift
set -- "$@" --namespace studybus
job=job/studybus-migrate

# A Job cannot be changed, and the last release's success must not be taken for this one's.
kubectl "$@" delete "$job" --ignore-not-found
printf '%s\n' "$manifests" | kubectl "$@" apply --filename - --selector '!studybus/after-migration'

echo "Waiting for the migration"
while :; do
    ended=$(kubectl "$@" get "$job" --output 'jsonpath={.status.conditions[?(@.status=="True")].type}')
    case $ended in
    *Complete*) break ;;
    *Failed*)
        echo "The migration failed, so no service was changed. Its log:" >&2
        kubectl "$@" logs --selector app.kubernetes.io/name=migrate --tail 20 >&2
        exit 1
        ;;
    esac
    sleep 1
done

printf '%s\n' "$manifests" | kubectl "$@" apply --filename - --selector studybus/after-migration
