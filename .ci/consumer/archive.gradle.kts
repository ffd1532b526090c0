// A class-data archive works only if the jars come first on the classpath, after Gradle's own.
val worker = gradle.gradleUserHomeDir.resolve("caches/${gradle.gradleVersion}/workerMain/gradle-worker.jar")
val jars = configurations["testRuntimeClasspath"].filter { it.extension == "jar" }
val archive = layout.buildDirectory.file("classes.jsa").get().asFile
val flags = listOf("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m", "-XX:+UseSerialGC", "-Xlog:cds*=off",
    "--sun-misc-unsafe-memory-access=allow", "--enable-native-access=ALL-UNNAMED")

val createArchive = tasks.register<JavaExec>("createArchive") {
    classpath(worker, jars)
    mainClass = "dev.tabletestkit.Rehearsal"
    jvmArgs(flags + "-XX:ArchiveClassesAtExit=$archive")
    outputs.file(archive)
}

tasks.named<Test>("test") {
    dependsOn(createArchive)
    classpath = jars + classpath
    jvmArgs(flags + "-XX:SharedArchiveFile=$archive")
}
