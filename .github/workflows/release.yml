# Builds the wheel and the Windows installer. A published release gets both; a run by hand only keeps them for a trial.
name: Release

on:
  release:
    types: [published]
  workflow_dispatch:

permissions: {}

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Install NSIS and uv
        run: |
          sudo apt-get update
          sudo apt-get install --yes nsis
          pipx install uv
      - run: packaging/build-installer
      - name: Check that the tag names this version
        if: github.event_name == 'release'
        run: ls "dist/freecell-cam-${GITHUB_REF_NAME#v}-setup.exe"
      - name: List the checksums, as the installer is not signed
        working-directory: dist
        run: sha256sum -- *.whl *.exe >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  # A job of its own, so that nothing which the build downloads can write to the repository.
  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: gh release upload "$GITHUB_REF_NAME" dist/* --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
