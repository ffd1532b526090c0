plugins {
    java
}

repositories {
    mavenLocal { content { includeGroup("dev.tabletestkit") } }
    mavenCentral()
}

dependencies {
    testImplementation("dev.tabletestkit:testkit-junit5:0.3.0-2.3")
}

testing.suites.named<JvmTestSuite>("test") {
    useJUnitJupiter()
}

java.toolchain.languageVersion = JavaLanguageVersion.of(25)

tasks.test {
    jvmArgs("--sun-misc-unsafe-memory-access=allow", "--enable-native-access=ALL-UNNAMED")
    testLogging {
        events("passed", "failed")
        setExceptionFormat("full")
    }
}
