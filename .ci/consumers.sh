# Steps that use the installed kit from a project outside the reactor: .ci/consumer, together with
# the examples that need no format jar.

create_consumer() {
  project=$work/$step
  log=$work/$step.log
  local examples=$root/testkit-examples/src/test/java/dev/tabletestkit/examples
  cp -r "$root/.ci/consumer" "$project"
  cp "$examples"/{OrdersTest,basics/AddColumnsTest,basics/SharedSetupTest,time/ClockTest}.java \
    "$project/src/test/java"
}

test_consumer() { run_maven -f "$project/pom.xml" test "$@"; }

step_maven() {
  create_consumer
  assert_succeeds test_consumer
  assert_printed "Running dev.tabletestkit.examples.OrdersTest" "Running consumer.ClasspathTest"
  assert_no_jvm_warning
  grep -qF -- "$(grep -m 1 -o '<argLine>.*</argLine>' "$project/pom.xml")" "$root/README.md" ||
    fail "The README's argLine differs from that of the consumer project."
}

# A Java job and a SQL script for a Java 17 cluster: compiled with --release 17, tested on Java 25.
step_release-17() {
  create_consumer
  local examples=$root/testkit-examples/src
  mkdir -p "$project"/src/{main/{java,resources/sql},test/sql}
  cp "$examples/main/resources/sql/revenue.sql" "$project/src/main/resources/sql"
  cp "$examples/test/sql/revenue.test.yaml" "$project/src/test/sql"
  cp "$examples/main/java/dev/tabletestkit/examples/jobs/DailySalesJob.java" "$project/src/main/java"
  cp "$examples/test/java/dev/tabletestkit/examples"/{jobs/DailySalesJobTest,pipelines/SqlFilesTest}.java \
    "$project/src/test/java"
  assert_succeeds test_consumer -Pprovided -Dmaven.compiler.release=17
  assert_printed "Running dev.tabletestkit.examples.jobs.DailySalesJobTest" "Java 25" \
    "Running dev.tabletestkit.examples.pipelines.SqlFilesTest"
  assert_succeeds javap -v "$project/target/classes/dev/tabletestkit/examples/jobs/DailySalesJob.class"
  assert_printed "major version: 61"
}

# The README shows the exact failure message.
step_wrong-expectation() {
  create_consumer
  sed -i 's/updateAfter("ann", 90)/updateAfter("ann", 95)/' "$project/src/test/java/OrdersTest.java"
  assert_fails test_consumer -Dtest=OrdersTest
  local documented_lines
  mapfile -t documented_lines < <(sed -n '/^```text$/,/^```$/{p;/^```$/q}' "$root/README.md" | grep -v '^```')
  assert_printed "expected 95.0, was 90.0" "${documented_lines[@]}"
}

# Turkish has its own upper case of i and a decimal comma; the zone is 5:45 hours from UTC.
step_junit-6() {
  create_consumer
  assert_succeeds test_consumer -Pjunit-6 \
    -DargLine="-Duser.language=tr -Duser.country=TR -Duser.timezone=Asia/Kathmandu" \
    -Djunit.jupiter.extensions.autodetection.enabled=true \
    -Djunit.jupiter.execution.parallel.enabled=true \
    -Djunit.jupiter.execution.parallel.mode.default=concurrent
  assert_printed "Java 25, JUnit 6" "tr_TR, Asia/Kathmandu"
}

step_provided() {
  create_consumer
  assert_succeeds test_consumer -Pprovided
}

step_planner() {
  create_consumer
  assert_succeeds test_consumer -Pplanner,no-loader
}

step_mixed-versions() {
  create_consumer
  assert_fails test_consumer -Pprovided -Dflink.version=1.20.3 -Dtest=OrdersTest
  assert_printed "is incompatible with the Flink versions" "<version>0.3.0-1.20</version>"
}

step_two-planners() {
  create_consumer
  assert_fails test_consumer -Pplanner -Dtest=OrdersTest
  assert_printed "two planners" "<artifactId>flink-table-planner-loader</artifactId>"
}

assert_uses_archive() {
  JAVA_TOOL_OPTIONS="-Xlog:class+load:file=$project/loaded-%p.log" assert_succeeds "$@"
  grep -qF "TableKit source: shared objects file" "$project"/loaded-*.log || fail "The tests did not use the archive."
}

step_archive() {
  create_consumer
  assert_succeeds test_consumer -Parchive
  (cd "$project" &&
    assert_succeeds java --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC \
      -XX:ArchiveClassesAtExit=target/classes.jsa -cp @target/jars.txt dev.tabletestkit.Rehearsal)
  assert_uses_archive test_consumer -Parchive
}

step_gradle() {
  create_consumer
  local prefix expected=$project/src/test/resources/expected/one.txt
  prefix=$(install_conda_package gradle 9.3.1)
  run_gradle_tests() { "$prefix/bin/gradle" --no-daemon --console=plain -p "$project" test; }

  sed -i 's/1/2/' "$expected"
  assert_fails run_gradle_tests
  assert_printed "OrdersTest > updatesTheAverage(TableEnvironment) PASSED" "1 failed" "TABLETESTKIT_UPDATE=true"
  cat "$project/archive.gradle.kts" >>"$project/build.gradle.kts"
  CI=false TABLETESTKIT_UPDATE=true assert_uses_archive run_gradle_tests
  cmp "$expected" "$root/.ci/consumer/src/test/resources/expected/one.txt"
}
