# Checks every task that you have started, with no GPU. To insist on a whole chapter, name it in place of --started.
name: check
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - name: Install Mesa and Python
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates libegl1 libgl1-mesa-dri python3-venv
      - name: Install the release of erosion that made this workspace
        run: |
          python3 -m venv /opt/erosion
          /opt/erosion/bin/pip install --quiet .github/erosion.zip
      - name: Check
        run: /opt/erosion/bin/erosion check --started --annotate --report report --junit report/junit.xml
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
