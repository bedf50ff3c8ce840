# For GitHub Actions: copy this to .github/workflows/classay.yml in a fork of classay.
name: classay
on: [push, pull_request]
permissions:
  contents: read

jobs:
  pocl:
    runs-on: ubuntu-latest
    container: debian:13
    timeout-minutes: 45
    env:
      POCL_CACHE_DIR: /var/cache/pocl
    steps:
      - uses: actions/checkout@v4
      - name: Keep the compiled kernels
        uses: actions/cache@v4
        with:
          path: /var/cache/pocl
          key: pocl-${{ hashFiles('**/*.cl') }}
      - name: Install PoCL and the libraries, build, and run meson test
        run: ./quickstart test
      - name: Keep the results
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: build/meson-logs/*.junit.xml
