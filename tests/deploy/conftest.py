import os

# These need the programs that scripts/check-deploy.sh installs.
collect_ignore_glob = [] if os.environ.get("CHECK_DEPLOY") else ["test_*.py"]
