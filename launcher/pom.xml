<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cohort</groupId>
    <artifactId>cohort-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cohort-launcher</artifactId>
  <description>Starts and watches jobs</description>

  <dependencies>
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-mpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- This list replaces the parent's, and so repeats it. -->
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${maven.multiModuleProjectDirectory}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
      <!-- What the launcher sends to the shell on another host. -->
      <resource>
        <directory>../scripts</directory>
        <targetPath>dev/cohort/launcher/remote</targetPath>
        <includes>
          <include>agent.sh</include>
          <include>toolchain.sh</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <!-- The tests drive a browser with the JDK's HTTP client, which the module does not read. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
