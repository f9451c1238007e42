<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cohort</groupId>
    <artifactId>cohort-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cohort-conformance</artifactId>
  <description>Tests the public API against the standard, as a user would call it</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <memory.threadsOnly>false</memory.threadsOnly>
    <sockets.threadsOnly>true</sockets.threadsOnly>
    <sockets.leftOut>slow</sockets.leftOut>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-junit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- It ignores a choice of tags, since no tag marks the invocations on processes. -->
          <execution>
            <id>default-test</id>
            <configuration>
              <groups>any() | none()</groups>
              <systemPropertyVariables>
                <junit.jupiter.extensions.autodetection.enabled>${memory.threadsOnly}</junit.jupiter.extensions.autodetection.enabled>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- Again without native access, which selects the code for macOS and Windows. Ranks
               that are processes would get it back from the launcher, and so only repeat the first run. -->
          <execution>
            <id>portable</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>--illegal-native-access=deny ${quick.jvm}</argLine>
              <systemPropertyVariables>
                <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
              </systemPropertyVariables>
              <excludedGroups>slow</excludedGroups>
              <reportNameSuffix>portable</reportNameSuffix>
            </configuration>
          </execution>
          <!-- On sockets alone. -->
          <execution>
            <id>tcp</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <systemPropertyVariables>
                <cohort.transport>tcp</cohort.transport>
                <junit.jupiter.extensions.autodetection.enabled>${sockets.threadsOnly}</junit.jupiter.extensions.autodetection.enabled>
              </systemPropertyVariables>
              <excludedGroups>${sockets.leftOut}</excludedGroups>
              <reportNameSuffix>tcp</reportNameSuffix>
            </configuration>
          </execution>
          <!-- On both, and without native access. Three ranks are consecutive on their hosts, and more are scattered. -->
          <execution>
            <id>mixed</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>--illegal-native-access=deny ${quick.jvm}</argLine>
              <systemPropertyVariables>
                <cohort.pretendHosts>abbac</cohort.pretendHosts>
                <junit.jupiter.extensions.autodetection.enabled>${sockets.threadsOnly}</junit.jupiter.extensions.autodetection.enabled>
              </systemPropertyVariables>
              <excludedGroups>${sockets.leftOut}</excludedGroups>
              <reportNameSuffix>mixed</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Leaves nothing out of the runs on sockets, which takes some minutes more. -->
    <profile>
      <id>whole</id>
      <properties>
        <sockets.threadsOnly>false</sockets.threadsOnly>
        <sockets.leftOut />
      </properties>
    </profile>
  </profiles>
</project>
