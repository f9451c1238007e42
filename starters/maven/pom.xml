<?xml version="1.0" encoding="UTF-8"?>
<!-- On JDK 25: `mvn test` runs the tests, and `mvn compile exec:exec` the program. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>pi</artifactId>
  <version>1.0</version>

  <properties>
    <ranks>4</ranks>
    <cohort.repository>${project.baseUri}../../repository</cohort.repository>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <!-- It brings the library, the launcher and JUnit. -->
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-junit</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>

  <repositories>
    <repository>
      <id>cohort</id>
      <url>${cohort.repository}</url>
    </repository>
  </repositories>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <arguments>
            <argument>-Dcohort.ranks=${ranks}</argument>
            <argument>-cp</argument>
            <classpath/>
            <argument>example.Pi</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A copy of this project finds the release through the variable COHORT. -->
    <profile>
      <id>copied</id>
      <activation>
        <property>
          <name>env.COHORT</name>
        </property>
      </activation>
      <properties>
        <cohort.repository>file:${env.COHORT}/repository</cohort.repository>
      </properties>
    </profile>
  </profiles>
</project>
