<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cohort</groupId>
    <artifactId>cohort-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cohort-soak</artifactId>
  <description>Random programs under faults, and fuzz tests of the parsers</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <soak.oneJvm>true</soak.oneJvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Jazzer must not instrument the soak, so that runs first. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <reuseForks>${soak.oneJvm}</reuseForks>
          <runOrder>reversealphabetical</runOrder>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <argLine>--enable-native-access=ALL-UNNAMED -XX:+EnableDynamicAgentLoading -Xmx1g ${quick.jvm}</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Jazzer fuzzes one test in a JVM. -->
    <profile>
      <id>fuzzing</id>
      <activation>
        <property>
          <name>env.JAZZER_FUZZ</name>
        </property>
      </activation>
      <properties>
        <soak.oneJvm>false</soak.oneJvm>
      </properties>
    </profile>
  </profiles>
</project>
