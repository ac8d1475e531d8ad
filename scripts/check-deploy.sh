#!/usr/bin/env bash
# Checks the deployment files against real programs, on Debian or Ubuntu. It installs them first, and is safe to repeat.
#
#   scripts/check-deploy.sh [PART...] [-- PYTEST ARGUMENTS]
#
# Parts: manifests compose alerts access storage backups cluster image (the last needs root). With none, it runs all.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="$PWD/.tools/deploy"
export PATH="$tools/conda/bin:$tools/promtool/usr/bin:$PATH:/usr/sbin"

fail() {
    echo "$1" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

refresh_apt() {
    [ -n "${refreshed:-}" ] || as_root apt-get update -qq || echo "Going on with the package lists that there are."
    refreshed=1
}

apt_install() {
    echo "Installing $*"
    refresh_apt
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_conda_tools() {
    # Debian's Prometheus is newer, but cannot read a configuration that discovers pods.
    local packages=(kubernetes-server=1.34 kubernetes-client=1.34 etcd docker-compose jaeger-all-in-one=1.31 prometheus)
    [ "$(cat "$tools/conda/.installed" 2>/dev/null)" != "${packages[*]}" ] || return 0
    echo "Installing ${packages[*]} from conda-forge"
    rm -rf "$tools/conda"
    if has micromamba; then
        micromamba create --yes --quiet --prefix "$tools/conda" --override-channels --channel conda-forge "${packages[@]}"
    else
        .tools/bin/uv run --quiet --no-project --with py-rattler scripts/conda_install.py "$tools/conda" "${packages[@]}"
    fi
    echo "${packages[*]}" >"$tools/conda/.installed"
}

# Unpacked, because installing its package would start a server on every interface.
need_promtool() {
    [ ! -x "$tools/promtool/usr/bin/promtool" ] || return 0
    refresh_apt
    local package=prometheus
    ! apt-cache show promtool >/dev/null 2>&1 || package=promtool
    mkdir -p "$tools/promtool"
    (cd "$tools/promtool" && apt-get download -qq -o APT::Sandbox::User=root "$package" && dpkg -x ./*.deb . && rm ./*.deb)
}

need_postgresql() {
    compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || apt_install postgresql
}

# Stands in for the Python image, so that the build pulls from no registry.
need_base_image() {
    [ "$(id -u)" = 0 ] || fail "The image check needs root: sudo scripts/check-deploy.sh image"
    { has buildah && has debootstrap && has ip; } || apt_install buildah debootstrap iproute2
    [ ! -e "$tools/base-image.tar" ] || return 0
    echo "Making a Debian base image"
    rm -rf "$tools/base-image"
    mkdir -p "$tools"
    debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$tools/base-image" \
        >"$tools/debootstrap.log" || fail "debootstrap failed. See $tools/debootstrap.log."
    rm -f "$tools"/base-image/var/cache/apt/archives/*.deb
    tar --create --one-file-system --exclude './dev/*' --directory "$tools/base-image" --file "$tools/base-image.new" .
    mv "$tools/base-image.new" "$tools/base-image.tar"
    rm -rf --one-file-system "$tools/base-image"
}

check() {
    CHECK_DEPLOY=1 .venv/bin/pytest -q "$@" "${arguments[@]}"
}

run_part() {
    case $1 in
    manifests) need_conda_tools; check tests/deploy/test_manifests.py tests/deploy/test_network_policies.py ;;
    compose) need_conda_tools; check tests/deploy/test_compose.py ;;
    alerts) need_conda_tools; need_promtool; check tests/deploy/test_alerts.py ;;
    access) check tests/deploy/test_nats_access.py tests/deploy/test_publishers.py ;;
    storage)
        need_postgresql
        # The one left out reads SQLite's query plan.
        check --postgresql -n 2 tests/history tests/library/test_*.py tests/planner tests/reviewer \
            --deselect tests/reviewer/test_cards.py::test_due_cards_are_found_by_index
        ;;
    backups) need_conda_tools; need_postgresql; check tests/deploy/test_backups.py ;;
    cluster) need_conda_tools; need_postgresql; check tests/deploy/test_cluster.py ;;
    image) need_conda_tools; need_base_image; check tests/deploy/test_image.py ;;
    *) fail "There is no part '$1'. The parts are: ${all[*]}." ;;
    esac
}

[ -x .venv/bin/pytest ] || fail "There is no .venv yet. Run 'make check-deploy', which sets it up."
has apt-get || fail "These checks install Debian packages, so they need Debian or Ubuntu."
all=(manifests compose alerts access storage backups cluster image)
parts=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    parts+=("$1")
    shift
done
arguments=("${@:2}")
[ ${#parts[@]} -gt 0 ] || parts=("${all[@]}")

for part in "${parts[@]}"; do
    echo "== $part"
    run_part "$part"
done
