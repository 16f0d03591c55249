# Save as .github/workflows/review.yml, with OWNER/review naming where this project is hosted.
name: review
on: pull_request

permissions:
  contents: read
  pull-requests: write

# Two runs on one pull request could both post the same finding.
concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      # Install the project's dependencies here, for the analysers.
      - uses: OWNER/review@main
        with:
          # A fork's pull request gets no secrets, and so a static review.
          provider: ${{ secrets.ANTHROPIC_API_KEY != '' && 'api' || 'none' }}
          fail-on: must-fix
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
