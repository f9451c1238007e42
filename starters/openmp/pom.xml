<?xml version="1.0" encoding="UTF-8"?>
<!-- On JDK 25: `mvn package` translates OpenMP's directives in every module, and builds the jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>area</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>solver</module>
    <module>app</module>
  </modules>

  <properties>
    <cohort.repository>file:${env.COHORT}/repository</cohort.repository>
    <omp.sources>${project.build.directory}/omp</omp.sources>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cohort</groupId>
      <artifactId>cohort-openmp</artifactId>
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
      <!-- Translates each module's sources, against that module's class path. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>translate</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>-cp</argument>
                <classpath/>
                <argument>dev.cohort.omp.translate.SourceTree</argument>
                <argument>${project.build.sourceDirectory}</argument>
                <argument>${omp.sources}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Compiles the translation in their place. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <compileSourceRoot>${omp.sources}</compileSourceRoot>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
    </plugins>
  </build>
</project>
