# Add to .gitlab-ci.yml. Set the CI/CD variable REVIEW_SOURCE to this project's
# git URL. For the model jobs, also set REVIEW_PROVIDER and its key.
review:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    REVIEW_CACHE_DIR: $CI_PROJECT_DIR/.review-cache
  cache:
    key: review-$CI_COMMIT_REF_SLUG
    paths:
      - .review-cache/*.db
      - .review-cache/bin/
    when: always
  before_script:
    # A merge request may bring files of its own at this path.
    - test -z "$(git ls-files .review-cache)"
    - git clone --quiet --depth 1 "$REVIEW_SOURCE" /tmp/review
    - binary=$REVIEW_CACHE_DIR/bin/$(git -C /tmp/review rev-parse HEAD)
    - test -x "$binary" || { rm -rf "$REVIEW_CACHE_DIR/bin" && go build -C /tmp/review -o "$binary" ./cmd/review; }
  script:
    - >
      "$binary" --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --provider "${REVIEW_PROVIDER:-none}"
      --format gitlab --fail-on must-fix > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
